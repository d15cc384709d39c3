// What a person sees of one frame, as text, with its controls numbered from `first`.
(first) => {
  const CONTROL = "a[href], button, input, select, textarea, summary, [onclick], [contenteditable=true], " +
    "[role=button], [role=link], [role=tab], [role=menuitem], [role=checkbox], [role=option]";
  const SECRET = new RegExp(
    "passw|pwd|kennwort|mot.?de.?passe|wachtwoord|contrase|senha|hasło|\\bpin\\b|\\botp\\b|one-time|\\bcc-|card|karte|" +
    "carte|kaart|tarjeta|cvc|cvv|\\bcsc\\b|expir|security.?code|iban|\\bbic\\b|sort.?code|routing|bank", "i");
  const MOST = 20000;
  const elements = [], controls = [], parts = [];
  const short = (text) => (text || "").trim().replace(/\s+/g, " ").slice(0, 100);

  const describe = (element) => {
    const isField = element.matches("input, select, textarea, [contenteditable=true]");
    const kind = element.localName === "input" ? element.type : element.localName === "a" ? "link" : element.localName;
    const label = short(element.getAttribute("aria-label") || element.labels?.[0]?.innerText || element.placeholder ||
      (isField ? element.name : element.innerText || element.title || element.querySelector("img")?.alt));
    const hints = [kind, label, element.name, element.id, element.autocomplete].join(" ").replaceAll("_", " ");
    const secret = isField && SECRET.test(hints);
    const state = secret ? "" : kind === "select" ? [...element.options].slice(0, 40).map(
      (option) => short(option.label) + (option.selected ? "*" : "")).join(" / ")
      : ["checkbox", "radio"].includes(kind) ? (element.checked ? "on" : "off") : isField ? short(element.value) : "";
    parts.push(` [${first + elements.length} ${kind}: ${label}${state ? " = " + state : ""}] `);
    elements.push(element);
    controls.push({kind, secret, link: typeof element.href === "string" ? element.href : ""});
  };

  const walk = (node) => {
    if (node.nodeType === Node.TEXT_NODE) parts.push(node.data.replace(/\s+/g, " "));
    if (node.nodeType !== Node.ELEMENT_NODE || parts.length > MOST) return;
    const {display} = getComputedStyle(node);
    if (display !== "contents" && !node.checkVisibility({checkOpacity: true, checkVisibilityCSS: true})) return;
    const edge = display === "table-cell" ? " | " : display.startsWith("inline") && node.localName !== "br" ? "" : "\n";
    const isControl = node.matches(CONTROL);
    if (isControl) describe(node);
    if (!isControl || node.querySelector(CONTROL) || (node.innerText || "").length > 100) {
      const assigned = node.assignedNodes?.({flatten: true});
      for (const child of assigned?.length ? assigned : (node.shadowRoot || node).childNodes) walk(child);
    }
    parts.push(edge);
  };

  if (document.body) walk(document.body);
  return {text: parts.join(""), controls, elements};
}
