/** @import { Page } from "../core/page.js" */
import { account, server } from "../core/account.js";
import { h } from "../core/dom.js";
import { t } from "../core/language.js";
import { navigate } from "../core/router.js";
import { signUpForm } from "./credentials.js";

/** @param {Page} page */
export function render(page) {
  const goHome = () => navigate("/", { replace: true });
  if (account) return goHome();
  return h(
    "div",
    { class: "narrow" },
    page.heading(t("Make an account")),
    server.registration === "open"
      ? signUpForm(t("Make an account"), undefined, goHome)
      : h("p", null, t("New here? Ask your GM for an invitation link.")),
    h("p", null, h("a", { href: "/signin" }, t("I already have an account"))),
  );
}
