import { loadAccount } from "./core/account.js";
import { keepInboxFresh } from "./core/inbox.js";
import { startRouter } from "./core/router.js";
import { showFailure, startShell } from "./core/shell.js";
import { ROUTES } from "./routes.js";

try {
  await loadAccount();
  startShell();
  keepInboxFresh();
  startRouter(ROUTES);
} catch (error) {
  showFailure(error);
}
