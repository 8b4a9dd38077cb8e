// Package pdftext turns a PDF into Markdown with PDFium, which runs as WebAssembly with no
// files, no network and bounded memory. Only the pdf function imports it.
//
// ledongthuc/pdf would add only 2 MB, but it refuses AES-256 and a line before the header, and
// garbles TeX's text. PDFium adds 12 MB. Interpreted, it starts in 0.5 s and 190 MB and takes 0.1
// to 0.2 s a page; compiled, in 3.9 s and 310 MB and takes 10 ms. So it interprets until a PDF is
// long or slow. The memory bound stops a decompression bomb, and the function's timeout an
// endless page.
package pdftext

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"selenium-flow/shared/files/document"
)

// Handle is the pdf function's handler. A page that never ends is stopped by the function's timeout.
func Handle(ctx context.Context, event document.PDFRequest) (document.PDFAnswer, error) {
	pdf, ok := fetch(ctx, event.URL)
	if !ok {
		return document.PDFAnswer{Unfetched: true}, nil
	}
	return Read(ctx, pdf)
}

// fetch gives no error, since that would hold the signed URL.
func fetch(ctx context.Context, address string) (pdf []byte, ok bool) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, false
	}
	request.Close = true // A kept connection would die while the function is frozen.
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, false
	}
	defer func() { _ = response.Body.Close() }()
	pdf, err = io.ReadAll(io.LimitReader(response.Body, document.MaxPDF))
	return pdf, err == nil && response.StatusCode == http.StatusOK
}

// Read begins no page but the first once its time is up. Whatever is wrong with the PDF is in the
// answer, and an error means that the engine could not start.
func Read(ctx context.Context, pdf []byte) (document.PDFAnswer, error) {
	var answer document.PDFAnswer
	var err error
	if failure := withEngine(func(instance pdfium.Pdfium, mostPages int) (done bool) {
		// The engine's start is not the PDF's doing.
		ctx, cancel := context.WithTimeout(ctx, document.PDFTime)
		defer cancel()
		answer, err = readPages(ctx, instance, pdf, mostPages)
		return !errors.Is(err, errTooLong)
	}); failure != nil {
		return document.PDFAnswer{}, failure
	}
	switch {
	case err == nil:
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		answer.Refusal = "The PDF is encrypted, and opens only with its password or certificate. Get a copy that needs none."
	case trapped(err):
		answer.TooLarge = true
		answer.Refusal = fmt.Sprintf("The PDF expands past the limit of %d MiB of memory, or is damaged. Get a smaller or a sound copy.", document.MaxPDFMemory>>20)
	default:
		answer.Refusal = "The PDF is broken: it is damaged or cut short, and cannot be opened. Download it again."
	}
	return answer, nil
}

// trapped reports whether PDFium stopped itself, as it does when memory runs out. wazero exports no such error.
func trapped(err error) bool { return strings.Contains(err.Error(), "wasm stack trace") }

var errTooLong = errors.New("too many pages for this engine")

func readPages(ctx context.Context, instance pdfium.Pdfium, pdf []byte, mostPages int) (answer document.PDFAnswer, err error) {
	opened, err := instance.OpenDocument(&requests.OpenDocument{File: &pdf})
	if err != nil {
		return answer, err
	}
	count, err := instance.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return answer, err
	}
	pages := count.PageCount
	if pages > document.MaxPages {
		return document.PDFAnswer{TooLarge: true, Refusal: fmt.Sprintf("The PDF has %d pages, over the limit of %d. Get it in smaller parts.", pages, document.MaxPages)}, nil
	}
	if pages > mostPages {
		return answer, errTooLong
	}
	source := &file{Pdfium: instance, document: opened.Document}
	if err := source.openForm(); err != nil {
		return answer, err
	}

	var hints []string
	var scanned, unmapped, broken []int
	read, hasText := 0, false
	for ; read < pages; read++ {
		if read > 0 && ctx.Err() != nil {
			hints = append(hints, fmt.Sprintf("Only pages 1 to %d of %d were read within the limit of %.0f s.", read, pages, document.PDFTime.Seconds()))
			break
		}
		p, err := source.page(read)
		if err != nil && trapped(err) {
			return document.PDFAnswer{}, err
		}
		text := p.markdown()
		hasText = hasText || text != ""
		switch {
		case err != nil:
			broken = append(broken, read+1)
		case p.unmapped > len(p.glyphs):
			unmapped = append(unmapped, read+1)
		case text == "" && p.drawn:
			scanned = append(scanned, read+1)
		}
		section := fmt.Sprintf("## Page %d of %d\n\n%s\n\n", read+1, pages, cmp.Or(text, "(no text)"))
		if len(answer.Markdown)+len(section) > document.MaxPDFText {
			hints = append(hints, fmt.Sprintf("Only the first %d of %d pages fit the limit of %d MiB of text.", read, pages, document.MaxPDFText>>20))
			break
		}
		answer.Markdown = append(answer.Markdown, section...)
	}
	if len(broken) == pages {
		return document.PDFAnswer{}, pdfiumerrors.ErrPage
	}
	hints = append(hints,
		onPages(scanned, "The PDF has no text on %s, only scanned images or drawings. To see them, open it in a tab and take a screenshot."),
		onPages(unmapped, "The PDF's fonts do not say which letters they draw on %s, so that text is missing. To see it, open it in a tab and take a screenshot."),
		onPages(broken, "The PDF is broken on %s, which could not be read."))
	answer.Hint = strings.Join(strings.Fields(strings.Join(hints, " ")), " ")
	if !hasText {
		answer.Markdown, answer.Hint = nil, cmp.Or(answer.Hint, "The PDF has no text: its pages are blank, or their content is damaged.")
	}
	return answer, nil
}

// onPages puts the first few page numbers into a sentence, which is empty if there are none.
func onPages(pages []int, sentence string) string {
	const most = 10
	var numbers []string
	for _, page := range pages[:min(most, len(pages))] {
		numbers = append(numbers, strconv.Itoa(page))
	}
	switch list := strings.Join(numbers, ", "); {
	case len(pages) == 0:
		return ""
	case len(pages) == 1:
		return fmt.Sprintf(sentence, "page "+list)
	case len(pages) <= most:
		return fmt.Sprintf(sentence, "pages "+list)
	default:
		return fmt.Sprintf(sentence, fmt.Sprintf("pages %s and %d more", list, len(pages)-most))
	}
}
