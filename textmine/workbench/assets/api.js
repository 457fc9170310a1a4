// Requests to the server. Each carries the key from the page's address.

const KEY = new URLSearchParams(location.search).get("token");

/** `status` is 0 if the server gave no answer. */
export class ApiError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export async function request(method, path, query = {}, body = undefined, keepalive = false) {
  const options = { method, headers: { Authorization: `Bearer ${KEY}` }, body: JSON.stringify(body), keepalive };
  const response = await fetch(`/api/${path}?${new URLSearchParams(query)}`, options).catch(() => {
    throw new ApiError("The server does not answer. Is textmine serve still running?", 0);
  });
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({ error: response.statusText }));
  throw new ApiError(error, response.status);
}

export const get = async (path, query) => (await request("GET", path, query)).json();
export const post = async (path, body = {}) => (await request("POST", path, {}, body)).json();
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Ask one thing at a time, and skip what a newer question has overtaken. So saves never queue behind such requests. */
export function latestOnly(ask) {
  let turn = Promise.resolve();
  let latest;
  return (...question) => {
    latest = question;
    const answer = turn.then(() => (latest === question ? ask(...question) : Promise.reject(new Error("Overtaken."))));
    turn = answer.catch(() => {});
    return answer;
  };
}
