// The server renders everything, and every form works without this script. It adds what only a browser can do.

/** A browser opens six connections to a server at most, so six tabs that all kept theirs would hang the next request. */
function followWhileVisible(card) {
  let stream;
  const update = () => {
    stream?.close();
    if (!document.hidden) stream = followRun(card);
  };
  document.addEventListener("visibilitychange", update);
  update();
}

/** The browser itself reconnects after a break, from the last step that it saw. */
function followRun(card) {
  const stream = new EventSource(`${card.dataset.stream}?after=${card.dataset.after}`);
  const [standing, steps] = [card.querySelector("#standing"), card.querySelector("#steps")];
  const stand = (text) => {
    // A screen reader would announce the same words again.
    if (standing.textContent !== text) standing.textContent = text;
  };
  stream.addEventListener("standing", ({ data }) => stand(data));
  stream.addEventListener("step", ({ data }) => steps.insertAdjacentHTML("beforeend", data));
  for (const part of ["prompt", "answer"])
    stream.addEventListener(part, ({ data }) => (card.querySelector(`#${part}`).innerHTML = data));
  for (const part of ["step", "prompt", "answer"])
    stream.addEventListener(part, ({ lastEventId }) => (card.dataset.after = lastEventId));
  stream.addEventListener("finished", () => {
    stream.close();
    location.replace(location.pathname);
  });
  stream.addEventListener("error", () =>
    stand(stream.readyState === EventSource.CLOSED ? "The connection is lost: reload the page" : "Reconnecting"),
  );
  return stream;
}

/** Shows a sentence beside the passage that it cites, with only that sentence's figures lit. */
function openPassage(dialog, citation) {
  const entry = document.querySelector(citation.hash).cloneNode(true);
  entry.removeAttribute("id");
  for (const mark of entry.querySelectorAll("mark"))
    if (!mark.dataset.claims.split(" ").includes(citation.dataset.claim)) mark.replaceWith(...mark.childNodes);

  const sentence = document.createElement("p");
  const words = citation.closest(".claim:not(.quotation)")?.querySelectorAll(".words, .warning") ?? [];
  sentence.className = "cited";
  sentence.textContent = [...words].map((part) => part.textContent).join(" · ");
  const entries = document.createElement("ol");
  entries.className = "entries";
  entries.append(entry);

  const { lang, dir } = citation.closest("article");
  Object.assign(dialog.firstElementChild, { lang, dir }).replaceChildren(sentence, entries);
  dialog.showModal();
}

function offerPassages(dialog) {
  document.addEventListener("click", (event) => {
    if (event.target === dialog) dialog.close();
    const citation = event.target.closest("a.cite");
    if (!citation) return;
    event.preventDefault();
    openPassage(dialog, citation);
  });
}

/** Says so before the upload, rather than after it. */
function checkFiles(input) {
  const { maxFiles, maxBytes } = input.dataset;
  const large = [...input.files].find(({ size }) => size > Number(maxBytes));
  if (input.files.length > Number(maxFiles)) input.setCustomValidity(`Attach at most ${maxFiles} files.`);
  else input.setCustomValidity(large ? `${large.name} is over the limit of ${maxBytes / 2 ** 20} MB.` : "");
  input.reportValidity();
}

function enhanceAsking(form) {
  form.elements.files.addEventListener("change", ({ target }) => checkFiles(target));
  form.elements.question.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) form.requestSubmit();
  });
}

function showLocalTime(time) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

document.querySelectorAll("[data-stream]").forEach(followWhileVisible);
document.querySelectorAll("#passage").forEach(offerPassages);
document.querySelectorAll("form.ask").forEach(enhanceAsking);
document.querySelectorAll("time.local").forEach(showLocalTime);
