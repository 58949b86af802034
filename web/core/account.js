// Who is signed in, and to what kind of server.

/** @import { Account } from "./types.js" */
import { api } from "./api.js";
import { chooseLanguage } from "./language.js";

/** @type {Account | null} */
export let account = null;
export let mayResetPassword = false;
export let server = { version: "", registration: "invite", languages: ["en"], signed_in: false };

/** Call it again after signing in or out, or changing the account. */
export async function loadAccount() {
  server = await api.get("/server");
  const me = server.signed_in ? await api.get("/me") : null;
  account = me?.account ?? null;
  mayResetPassword = me?.may_reset_password ?? false;
  await chooseLanguage(account?.language, server.languages);
}

export function forgetAccount() {
  account = null;
}
