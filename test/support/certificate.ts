import { join } from 'node:path';
import { execa } from 'execa';

/** Its own authority, and good for the name `localhost` alone, not for its address. */
export async function newCertificate(folder) {
  const files = { cert: join(folder, 'cert.pem'), key: join(folder, 'key.pem') };
  await execa`openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=seckill-test
    -addext subjectAltName=DNS:localhost -out ${files.cert} -keyout ${files.key}`;
  return files;
}
