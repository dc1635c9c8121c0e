const specimenOf = (font) => el("img", { class: "ink specimen", src: font.specimen, alt: `Letters of ${font.name}` });

show("title", [data.terms.map((term) => term.word).join(" "), data.like && `like ${data.like.name}`].filter(Boolean).join(", "));
show("query",
  data.synthetic && el("p", { class: "notice" }, "This model was trained on synthetic fonts."),
  el("p", { class: "lead" }, `The best ${data.fonts.length} of ${counted(data.searched, "font")}.`),
  data.terms.map((term) => el("div", { class: "muted" }, el("b", null, term.word), `: ${term.meaning}`)),
  data.like && el("figure", null, specimenOf(data.like), el("figcaption", null, `What was looked for: ${data.like.name}`)));
show("results", el("div", { class: "grid", style: "--cell:30rem" }, data.fonts.map((font, index) =>
  el("figure", { class: "card" },
    el("div", { class: "row" }, el("span", { class: "muted" }, index + 1), el("b", null, font.name),
      el("span", { class: "muted" }, font.file)),
    specimenOf(font),
    meter(font.score),
    el("figcaption", { style: "margin-top:.5rem" },
      [`Score ${font.score.toFixed(2)}`, ...font.fits.map((fit, term) => `${data.terms[term].word} ${percent(fit)}`)].join(" · "),
      el("br"), `Reads as ${font.tags.join(", ")}`)))));
