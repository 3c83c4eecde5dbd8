import { readFile } from 'node:fs/promises';
import express from 'express';
import { z } from 'zod';
import {
  type Environment,
  engineSettings,
  type ServerSettings,
  SettingsError,
  serverSettings,
} from '../core/settings.ts';
import { inWords, unreachable } from '../engine/checks/finding.ts';
import { serviceChecks } from '../engine/checks/services.ts';
import { trustProxies } from '../server/app.ts';
import { environmentOrDev } from './environment.ts';

const KEYS_WITHIN_MS = 5000;
const KeySet = z.object({ keys: z.array(z.object({ kty: z.string() })).min(1) });

function orFault<Value>(read: () => Value): Value | SettingsError {
  try {
    return read();
  } catch (error) {
    if (error instanceof SettingsError) return error;
    throw error;
  }
}

async function inPublishedKeys({ SECKILL_JWKS_URL: url }: ServerSettings): Promise<string[]> {
  if (!url) return [];
  try {
    // A server follows no redirect either.
    const answer = await fetch(url, { redirect: 'manual', signal: AbortSignal.timeout(KEYS_WITHIN_MS) });
    if (answer.status === 200 && KeySet.safeParse(await answer.json().catch(() => {})).success) return [];
    return [`SECKILL_JWKS_URL answers ${answer.status} with no keys. Use the provider's jwks_uri.`];
  } catch (error) {
    const why = ((error as Error).cause ?? error) as Error;
    return [inWords(unreachable('the keys', 'SECKILL_JWKS_URL', why))];
  }
}

async function inAuthorities({ NODE_EXTRA_CA_CERTS: file }: Environment): Promise<string[]> {
  if (!file) return [];
  if (!process.env.NODE_EXTRA_CA_CERTS)
    return ['NODE_EXTRA_CA_CERTS is in .env, where Node does not look. Set it in the environment.'];
  if ((await readFile(file, 'utf8').catch(() => '')).includes('CERTIFICATE-----')) return [];
  return ['NODE_EXTRA_CA_CERTS names no certificates. Name a PEM file that this user can read.'];
}

async function inSettings(env: Environment): Promise<string[]> {
  const settings = orFault(() => {
    const parsed = serverSettings(env);
    trustProxies(express(), parsed);
    return parsed;
  });
  const faults = settings instanceof SettingsError ? [settings.message] : await inPublishedKeys(settings);
  return [...faults, ...(await inAuthorities(env))];
}

export async function doctor(): Promise<void> {
  const env = environmentOrDev();
  const settings = orFault(() => engineSettings(env));
  const inServices = Object.entries(serviceChecks).map(async ([name, check]) => ({
    name,
    faults:
      settings instanceof SettingsError
        ? ['Not checked. Fix the settings first.']
        : (await check(settings)).map(inWords),
  }));
  const inOwn = inSettings(env).then((faults) => ({ name: 'Settings', faults }));
  for (const { name, faults } of await Promise.all([inOwn, ...inServices])) {
    if (faults.length > 0) process.exitCode = 1;
    const lines = faults.flatMap((fault) => fault.split('\n'));
    console.log(lines.length > 0 ? [`${name}:`, ...lines].join('\n  ') : `${name}: ok`);
  }
}
