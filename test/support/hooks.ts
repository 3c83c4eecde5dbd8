import { sharedServices } from './services.ts';

export const mochaHooks = {
  async beforeAll() {
    // The first run on a machine may have to install the services.
    this.timeout(0);
    await sharedServices();
  },
  async afterAll() {
    this.timeout(0);
    await (await sharedServices()).stop();
  },
};
