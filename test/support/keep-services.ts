import { stopSignal } from '../../scripts/stop-signal.ts';
import { keep, startTemporaryServices } from './services.ts';

const services = await startTemporaryServices();
keep(services);
console.log(
  'Tests in this checkout now use these services instead of starting their own. Ctrl-C stops them.',
);
await stopSignal();
await services.stop();
