package browser

import (
	"regexp"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"

	"selenium-flow/shared/fault"
)

var toMarkdown = sync.OnceValue(func() *converter.Converter {
	return converter.NewConverter(
		// The reader is a model, which must be able to copy a text as it stands.
		converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(
			base.NewBasePlugin(),
			commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false), commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip)),
			strikethrough.NewStrikethroughPlugin(),
			table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorNone), table.WithSkipEmptyRows(true)),
		))
})

var (
	cells = regexp.MustCompile(`(?s)<table>.*?</table>`)
	// The converter would escape angle brackets, so they pass it as two noncharacters.
	hide    = strings.NewReplacer("&lt;", "\uFDD0", "&gt;", "\uFDD1")
	restore = strings.NewReplacer("\uFDD0", "<", "\uFDD1", ">")
)

// Markdown converts the HTML of the page's content script, in which no table holds another.
func Markdown(html string) (string, error) {
	if strings.Contains(html, "|") {
		html = cells.ReplaceAllStringFunc(html, func(table string) string { return strings.ReplaceAll(table, "|", `\|`) })
	}
	markdown, err := toMarkdown().ConvertString(hide.Replace(html))
	if err != nil {
		return "", fault.New(fault.Invalid, "The page is nested too deeply to be read as a whole. Give a selector, or use extract.").Because(err)
	}
	return restore.Replace(markdown), nil
}
