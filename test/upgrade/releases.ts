/** Every release that a shop may be running. The tests upgrade from each, so add a line when one is made. */
export const releases = [{ name: '0.1.0', commit: 'c977a2ec35567399c9f52154eb1838552bbccfde' }];
