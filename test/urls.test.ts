import { expect } from 'chai';
import { engineSettings, SettingsError } from '../core/settings.ts';
import { parseAmqpUrl } from '../core/urls/amqp.ts';
import { parseMysqlUrl } from '../core/urls/mysql.ts';
import { parseRedisUrl } from '../core/urls/redis.ts';

const urls = { MYSQL_URL: 'mysql://db/seckill', REDIS_URL: 'redis://cache', AMQP_URL: 'amqp://broker' };

describe("the services' URLs", () => {
  it('ask MySQL for TLS in its own words or in those of mysql2', () => {
    const sslOf = (query) => parseMysqlUrl(`mysql://u:p@db/seckill?${query}`).ssl;
    expect(sslOf('ssl-mode=DISABLED')).to.equal(undefined);
    expect(sslOf('ssl=false')).to.equal(undefined);
    expect(sslOf('ssl-mode=required')).to.eql({ rejectUnauthorized: false });
    expect(sslOf('ssl-mode=VERIFY_CA')).to.eql({});
    for (const query of ['ssl-mode=VERIFY_IDENTITY', 'ssl=true', 'ssl={"verifyIdentity":true}'])
      expect(sslOf(query)).to.eql({ verifyIdentity: true });
  });

  it('give Redis its login, nodes and options in every form', () => {
    expect(parseRedisUrl('rediss://me:p%40ss@[::1]/2?family=6')).to.eql({
      form: 'single',
      secure: true,
      nodes: [{ host: '::1', port: 6379 }],
      options: { username: 'me', password: 'p@ss', db: 2, family: 6 },
    });
    expect(parseRedisUrl('redis+sentinel://:a,b@one,two:5000/gates?sentinelPassword=x@y&db=1')).to.eql({
      form: 'sentinel',
      secure: false,
      nodes: [
        { host: 'one', port: 26_379 },
        { host: 'two', port: 5000 },
      ],
      options: { username: '', password: 'a,b', name: 'gates', sentinelPassword: 'x@y', db: 1 },
    });
  });

  it('give each broker its own heartbeat, or ours', () => {
    expect(parseAmqpUrl('amqp://u:a,b@one/shop?heartbeat=1,amqps://two').map(String)).to.eql([
      'amqp://u:a,b@one/shop?heartbeat=1',
      'amqps://two?heartbeat=2',
    ]);
  });

  const refused = [
    ['mysql://u:hunter2@db/seckill?sslmode=require', /option sslmode.*takes ssl-mode/],
    ['mysql://db/seckill?ssl-mode=PREFERRED', /must be one of DISABLED, REQUIRED/],
    ['mysql://db/seckill?ssl-mode=REQUIRED&ssl-mode=DISABLED', /twice/],
    ['mysql://db/seckill?ssl-mode=REQUIRED&ssl=false', /both/],
    ['mysql://db/seckill?ssl={"verifyIdentiy":true}', /JSON object of verifyIdentity/],
    ['mysql://db/seckill?ssl=', /JSON object/],
    ['mysql://127.0.0.1/seckill?ssl-mode=VERIFY_IDENTITY', /must name its host/],
    ['mysql://db/seckill?charset=latin1', /must be utf8mb4/],
    ['mysql://db/seckill?multipleStatements=true', /option multipleStatements/],
    ['mysql://u:hunter2%@db/seckill', /%25/],
    ['mysql://u:1#hunter2@db/seckill', /percent-encode/],
    ['redis://cache?ssl=true', /option ssl,/],
    ['redis://cache?hunter2', /an option/],
    ['redis://cache?sentinelPassword=hunter2', /option sentinelPassword/],
    ['redis://cache/gates', /database's number/],
    ['redis://one,two', /redis\+cluster/],
    ['redis://:hunter2@cache:port', /not a URL/],
    ['redis+cluster://one,two/1', /a Cluster has one/],
    ['redis+cluster://', /must start with/],
    ['redis+cluster:///0', /must name one host/],
    ['redis+sentinel://one,two', /master's name/],
    ['amqp://one,amqps://two?verify=verify_none', /option verify,/],
    ['amqp://broker?heartbeat=soon', /whole number/],
    ['amqp://u:hunter2@one:5672,two:5672', /not a URL/],
  ];
  for (const [url, message] of refused) {
    it(`refuse ${url}`, () => {
      const name = `${/^[a-z]+/.exec(url)[0].toUpperCase()}_URL`;
      expect(() => engineSettings({ ...urls, [name]: url }))
        .to.throw(SettingsError, message)
        .with.property('message')
        .that.includes(name)
        .and.does.not.include('hunter2');
    });
  }
});
