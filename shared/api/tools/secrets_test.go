package tools

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"selenium-flow/shared/flows/run"
	"selenium-flow/shared/secrets/scrub"
)

// pageWritten lists the fields of results that can hold a page's text. Every other is the server's own.
var pageWritten = map[string]string{
	"browser.Entry":       "Role Name CSS XPath Value Options Region BlockedBy RevealedBy",
	"browser.Extracted":   "Text HTML",
	"browser.Frame":       "Name Src CSS",
	"browser.Guessed":     "Used",
	"browser.Interaction": "Under ReceivedBy",
	"browser.Dragged":     "Under ToUnder",
	"browser.ListedTab":   "URL Title",
	"browser.OpenedTab":   "URL",
	"browser.Page":        "URL Title Used Dialog",
	"browser.Written":     "Value Values",
	"browser.Reformatted": "Value",
	"capture.Entry":       "Text",
	"capture.Headers":     "Request Response",
	"capture.Page":        "URL",
	"capture.Request":     "Method URL StatusText MIME Error",
	"capture.Source":      "URL",
	"browser.Part":        "Content",
	"element.Description": "CSS Role Name Row RowHas Origin",
	"journal.Listed":      "Args URL",
	"notes.Match":         "Excerpt",
	"notes.Note":          "Text",
	"profiles.Listed":     "Sites",
	"run.Entry":           "URL PageErrors ReceivedBy Result",
	"run.BrowserState":    "URL Title",
	// No page writes these, but an operator may have put a value in one.
	"registry.Blob":           "Text",
	"secret.Entry":            "Description",
	"session.Body":            "MIME Text",
	"session.Context":         "URL",
	"session.Listed":          "URL",
	"session.PageNow":         "URL Title",
	"session.SavedData":       "Sites",
	"session.SiteDataReport":  "Restored",
	"session.Visited":         "URL Title",
	"sitedata.Cookie":         "Name Value Domain Path",
	"sitedata.Counted":        "Site",
	"sitedata.CountedStorage": "Origin",
	"sitedata.Partition":      "Site",
	"sitedata.SharedCookie":   "Name Domain Path",
	"sitedata.Site":           "Site OwnCookies",
	"sitedata.Skipped":        "Cookie Domain Site Database Store",
	"sitedata.ShownStorage":   "Origin Local Session",
	"tools.ImportedProfile":   "Sites",
	"tools.dialogResult":      "Message",
	"tools.extractRowsResult": "Rows",
	"tools.scriptResult":      "Result",
}

func hiding(value string) scrub.Scrubber {
	return scrub.Scrubber{scrub.NewSet([]scrub.Value{{Marker: "[secret:s/k]", Text: value}})}
}

// fill puts text wherever a value can hold some, but for a type within itself.
func fill(v reflect.Value, text string, within ...reflect.Type) {
	if slices.Contains(within, v.Type()) {
		return
	}
	within = append(within, v.Type())
	switch v.Kind() {
	case reflect.String:
		v.SetString(text)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text, within...)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			v.SetBytes([]byte(`"` + text + `"`))
			return
		}
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text, within...)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key, text)
		fill(value, text, within...)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous && field.Type.Kind() == reflect.Struct {
				fill(v.Field(i), text, within...)
			}
		}
	default:
	}
}

// differing adds the innermost fields in which two values differ.
func differing(a, b reflect.Value, name string, found map[string]bool) {
	switch kind := a.Kind(); {
	case kind == reflect.Struct:
		for i := range a.NumField() {
			if field := a.Type().Field(i); field.IsExported() || field.Anonymous {
				differing(a.Field(i), b.Field(i), a.Type().String()+"."+field.Name, found)
			}
		}
	case kind == reflect.Pointer && !a.IsNil():
		differing(a.Elem(), b.Elem(), name, found)
	case kind == reflect.Slice && a.Len() == 1:
		differing(a.Index(0), b.Index(0), name, found)
	case a.CanInterface() && !reflect.DeepEqual(a.Interface(), b.Interface()):
		found[name] = true
	}
}

func TestTheScrubTouchesJustWhatAPageCanWrite(t *testing.T) {
	registry := Registry(Services{})
	var types []reflect.Type
	for _, row := range registry.Rows() {
		types = append(types, row.ResultType())
	}
	for _, resource := range registry.Resources() {
		types = append(types, resource.ResultType())
	}
	touched := map[string]bool{}
	for _, of := range slices.DeleteFunc(types, func(of reflect.Type) bool { return of.Kind() == reflect.Interface }) {
		result := reflect.New(of).Elem()
		fill(result, "admin")
		differing(result, reflect.ValueOf(scrubResult(hiding("admin"), result.Interface())), of.String(), touched)
	}
	for of, fields := range pageWritten {
		for field := range strings.FieldsSeq(fields) {
			if !touched[of+"."+field] {
				t.Errorf("a page can write %s.%s, and it is not scrubbed", of, field)
			}
			delete(touched, of+"."+field)
		}
	}
	for _, field := range slices.Sorted(maps.Keys(touched)) {
		t.Errorf(`%s is scrubbed. If no page can write it, tag it scrub:"-"; otherwise list it in pageWritten`, field)
	}
}

func TestAStoredReportIsScrubbedOfNewSecretsAlone(t *testing.T) {
	const result = `{"action":"click","title":"Key tok-9931x"}`
	stored := run.Report{Steps: []run.Entry{{Heading: run.Heading{Tool: "interact"}, Result: json.RawMessage(result), Error: "Saw tok-9931x. Mend the selector, and click."}}}
	for value, isNew := range map[string]bool{"click": false, "selector": false, "title": false, "tok-9931x": true} {
		entry := scrubResult(hiding(value), startedRun{stored}).(startedRun).Steps[0]
		if isNew && strings.Contains(string(entry.Result)+entry.Error, value) || !isNew && !reflect.DeepEqual(entry, stored.Steps[0]) {
			t.Errorf("with the secret %s: %s, %s", value, entry.Result, entry.Error)
		}
	}
}
