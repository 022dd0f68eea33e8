import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: false, linkify: true }).disable('image');
markdown.validateLink = isWebLink;
markdown.core.ruler.push('page', ({ tokens }) => {
  for (const token of tokens.flatMap((block) => [block, ...(block.children ?? [])])) {
    // The page's policy refuses inline styles, which is how a table's cells are aligned.
    if (token.type === 'th_open' || token.type === 'td_open') token.attrs = null;
    if (token.type !== 'link_open') continue;
    token.attrSet('target', '_blank');
    token.attrSet('rel', 'noopener noreferrer');
  }
});

/** HTML that runs nothing, loads nothing, and links only to the web. Any HTML in the text stays text. */
export function renderMarkdown(text: string): string {
  return markdown.render(text);
}

export function isWebLink(url: string): boolean {
  return /^https?:\/\//i.test(url);
}
