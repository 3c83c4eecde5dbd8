import { OpenApiGeneratorV31, OpenAPIRegistry, type RouteConfig } from '@asteasolutions/zod-to-openapi';
import { z } from 'zod';
import { Problem } from '../core/api/fields.ts';
import { roles } from '../core/roles.ts';
import { mayCall } from './access/guards.ts';
import type { Route } from './http/route.ts';

const Prefer = z.object({
  prefer: z.string().optional().describe('`wait=N` holds the answer until it is final, for up to 10 seconds'),
});

function audience(route: Route): Pick<RouteConfig, 'tags' | 'security' | 'description'> {
  const { access } = route;
  if (access === 'public') return { tags: ['Public'], security: [] };
  if ('limit' in access)
    return { tags: ['Buyer'], security: [{ buyer: [] }, ...(access.optional ? [{}] : [])] };
  const allowed = roles.filter((role) => mayCall(role, route));
  return { tags: ['Operator'], security: [{ operator: [] }], description: `Roles: ${allowed.join(', ')}.` };
}

function requestBody({ body, uploadBytes }: Route): Required<RouteConfig>['request']['body'] {
  if (uploadBytes)
    return { content: { 'application/octet-stream': { schema: { type: 'string', format: 'binary' } } } };
  return body && { required: !body.safeParse({}).success, content: { 'application/json': { schema: body } } };
}

function operation(route: Route): RouteConfig {
  const { returns, statuses = [200] } = route;
  const content =
    typeof returns === 'string'
      ? { [returns]: { schema: z.string() } }
      : returns && { 'application/json': { schema: returns } };
  return {
    method: route.method,
    path: route.path.replace(/:(\w+)/g, '{$1}'),
    summary: route.summary,
    ...audience(route),
    request: {
      params: route.params as z.ZodObject | undefined,
      query: route.query as z.ZodObject | undefined,
      headers: route.waits ? Prefer : route.headers,
      body: requestBody(route),
    },
    responses: {
      ...Object.fromEntries(statuses.map((status) => [status, { description: route.summary, content }])),
      default: { description: 'A refusal', content: { 'application/problem+json': { schema: Problem } } },
    },
  };
}

/** Made from the very schemas that check the requests. */
export function openApiOf(routes: Route[]): object {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'buyer', {
    type: 'http',
    scheme: 'bearer',
    bearerFormat: 'JWT',
  });
  registry.registerComponent('securitySchemes', 'operator', { type: 'http', scheme: 'bearer' });
  for (const route of routes) registry.registerPath(operation(route));
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: {
      title: 'Seckill',
      version: '1',
      description: 'Flash sales and red envelopes in front of a checkout.',
    },
  });
}
