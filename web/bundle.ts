import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build, type BuildOptions } from 'esbuild';

export type App = 'buyer' | 'console';

const SOURCE = fileURLToPath(new URL('.', import.meta.url));
const OUTPUT = join(SOURCE, '../dist/web');
const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#d3222a"/>' +
  '<path d="M13.5 4 7 13.5h4.2L10.5 20l6.5-9.5h-4.2z" fill="#fff"/></svg>';

const COMMON = {
  absWorkingDir: SOURCE,
  bundle: true,
  minify: true,
  // The browsers inside messaging apps lag years behind. Only syntax is lowered: methods are not filled in.
  target: ['chrome100', 'firefox100', 'safari16'],
  charset: 'utf8',
  write: false,
} satisfies BuildOptions;

/** Written aside and renamed, so that a running server or a second build never meets half a file. */
async function publish(name: string, contents: Uint8Array | string): Promise<void> {
  const path = join(OUTPUT, name);
  const draft = join(OUTPUT, `draft-${randomUUID()}`);
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, contents);
  await rename(draft, path);
}

async function publishCompressed(name: string, contents: Uint8Array): Promise<void> {
  await publish(name, contents);
  await publish(`${name}.gz`, gzipSync(contents, { level: 9 }));
  await publish(`${name}.br`, brotliCompressSync(contents));
}

const page = (script: string, stylesheet: string): string => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<meta name="color-scheme" content="light dark">
<title>Seckill</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<link rel="stylesheet" href="/assets/${basename(stylesheet)}">
<script type="module" src="/assets/${basename(script)}"></script>
</head>
<body>
<noscript>This page needs JavaScript. 本页面需要启用 JavaScript。</noscript>
<div id="app"></div>
</body>
</html>
`;

/** Builds one app into dist/web, and returns the files that it made there under hashed names. */
export async function bundle(app: App): Promise<string[]> {
  const entry = `${app}/main.tsx`;
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints: [entry],
    outdir: join(OUTPUT, 'assets'),
    entryNames: `${app}-[hash]`,
    chunkNames: '[name]-[hash]',
    splitting: true,
    format: 'esm',
    metafile: true,
  });
  const [script, output] = Object.entries(metafile.outputs).find(([, it]) => it.entryPoint === entry) ?? [];
  if (!script || !output?.cssBundle) throw new Error(`web/${entry} must import a stylesheet`);

  for (const file of outputFiles) await publishCompressed(`assets/${basename(file.path)}`, file.contents);
  for (const name of await readdir(join(SOURCE, 'samples'))) {
    await publish(`samples/${name}`, await readFile(join(SOURCE, 'samples', name)));
  }
  // Last, so that the page never names an asset that is not there yet.
  await publish(`${app}.html`, page(script, output.cssBundle));
  return outputFiles.map((file) => file.path);
}

/** Builds the widget as one classic script, which any origin may load, with its styles inside. */
export async function bundleWidget(): Promise<void> {
  const options = { ...COMMON, format: 'iife' } as const;
  const styles = await build({ ...options, entryPoints: ['widget/widget.css'] });
  // In another site's page, the root element and its font size are not ours.
  const own = (styles.outputFiles[0]?.text ?? '')
    .replaceAll(':root', '.widget')
    .replace(/([\d.]+)rem\b/g, (_all, size: string) => `${Number(size) * 16}px`);
  const define = { STYLES: JSON.stringify(own) };
  const { outputFiles } = await build({ ...options, entryPoints: ['widget/main.tsx'], define });
  await publishCompressed('widget/widget.js', outputFiles[0]?.contents as Uint8Array);
}
