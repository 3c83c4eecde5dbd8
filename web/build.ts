import { bundle } from './bundle.ts';

await Promise.all([bundle('buyer'), bundle('console')]);
