// Lets the reader filter the table before this script, and sort it by any column.
{
  const frame = document.currentScript.previousElementSibling;
  const form = frame.previousElementSibling;
  const body = frame.querySelector("tbody");
  const rows = [...body.rows];
  const headers = [...frame.querySelectorAll("th")];
  const filters = [...form.querySelectorAll("select")];

  const isChosen = (row) => {
    const options = row.dataset.options.split(" ");
    return filters.every((filter, index) => filter.value === "" || filter.value === options[index]);
  };
  const show = () => {
    const shown = rows.filter(isChosen);
    // A column that none of them has a value in only keeps the others out of view.
    headers.forEach((header, column) => {
      header.hidden = column > 0 && shown.every((row) => !row.cells[column].textContent);
      shown.forEach((row) => (row.cells[column].hidden = header.hidden));
    });
    body.replaceChildren(...shown);
    form.querySelector("output").value = `${shown.length} of ${rows.length} rows`;
  };
  form.addEventListener("change", show);
  // Going back to the page restores the choices, without a change event.
  window.addEventListener("pageshow", show);
  form.hidden = false;

  const collator = new Intl.Collator(undefined, { numeric: true });
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    // The text of a number is rounded, so its whole value is kept beside it.
    const value = (row) => row.cells[column].dataset.value ?? row.cells[column].textContent;
    button.addEventListener("click", () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => (other.ariaSort = null));
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      rows.sort((first, second) => {
        const [a, b] = [value(first), value(second)];
        // Empty cells come last in either direction.
        if (!a || !b) return !a - !b;
        return sign * (Number.isNaN(a - b) ? collator.compare(a, b) : a - b);
      });
      show();
    });
  });
}
