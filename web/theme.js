// A classic script, so that the chosen theme is in place before the first paint.
try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("theme") ?? '""');
} catch {
  // Without storage, the system's theme stands.
}
