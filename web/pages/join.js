// An invitation: to a campaign, or to become the server's first administrator.

/** @import { Page } from "../core/page.js" */
/** @import { Role } from "../core/types.js" */
import { account } from "../core/account.js";
import { api, Problem } from "../core/api.js";
import { h } from "../core/dom.js";
import { attempt, button, form } from "../core/forms.js";
import { t } from "../core/language.js";
import { navigate } from "../core/router.js";
import { signInForm, signUpForm } from "./credentials.js";

/** @typedef {{role: Role, campaign: string | null, title: string, invited_by: string | null, seat: string | null}} Invitation */

/** @param {Page} page */
export async function render(page) {
  const code = page.params.invite;
  /** @type {Invitation | Problem} */
  const invitation = await api.get(`/invites/${code}`).catch((error) => {
    if (error.code !== "invalid_invite") throw error;
    return error;
  });
  if (invitation instanceof Problem) {
    // People open their invitation again to come back.
    return [
      page.heading(t("This invitation cannot be used")),
      h("p", null, invitation.message),
      h("p", null, h("a", { class: "button", href: "/" }, t("I have joined already"))),
    ];
  }
  if (!invitation.campaign) {
    return h(
      "div",
      { class: "narrow" },
      page.heading(t("Welcome to Relato")),
      h("p", { class: "lead" }, t("This first account will be the server’s administrator.")),
      signUpForm(t("Make an account"), code, () => navigate("/", { replace: true })),
    );
  }

  const accept = async () => {
    const { campaign } = await api.post(`/invites/${code}/accept`);
    await navigate(invitation.role === "player" ? `/c/${campaign}/welcome` : `/c/${campaign}`, {
      replace: true,
    });
  };
  // The account now exists whatever happens, so a refusal must not leave the form that makes it.
  const acceptSignedIn = async () => {
    await attempt(accept);
    page.redraw();
  };
  let returning = false;
  const switchForms = () => {
    returning = !returning;
    page.redraw();
  };
  const ways = () => {
    if (account)
      return form({ key: "accept", submit: t("Join as {name}", { name: account.name }), action: accept });
    return [
      returning
        ? signInForm(t("Join"), acceptSignedIn)
        : signUpForm(t("Join"), code, acceptSignedIn, invitation.seat),
      h(
        "p",
        null,
        button(returning ? t("New here? Make an account") : t("I already have an account"), switchForms, {
          class: "quiet",
        }),
      ),
    ];
  };
  return h(
    "div",
    { class: "narrow" },
    page.heading(invitation.title),
    h("p", { class: "lead" }, greeting(invitation)),
    page.live(ways),
  );
}

/** @param {Invitation} invitation */
function greeting({ role, invited_by, seat }) {
  const name = invited_by ?? t("Someone");
  if (seat) return t("The seat of {name} is waiting for you.", { name: seat });
  if (role === "gm") return t("{name} invites you to run this campaign as a GM.", { name });
  if (role === "spectator") return t("{name} invites you to read along.", { name });
  return t("{name} invites you to play.", { name });
}
