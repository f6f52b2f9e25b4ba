import type { ServerResponse } from 'node:http';

export function sendJson(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) });
  response.end(body);
}

/** An error in a shape from which the clients of all four protocols show the message. */
export function errorBody(status: number, type: string, message: string): object {
  return { type: 'error', error: { type, code: status, message } };
}

export function sendError(response: ServerResponse, status: number, type: string, message: string): void {
  sendJson(response, status, errorBody(status, type, message));
}
