import { bundle, bundleWidget } from './bundle.ts';

await Promise.all([bundle('buyer'), bundle('console'), bundleWidget()]);
