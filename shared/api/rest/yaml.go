package rest

import (
	"encoding/json"
	"mime"
	"net/http"
	"strings"

	"selenium-flow/shared/api/registry"
	"selenium-flow/shared/fault"
	"selenium-flow/shared/text/charset"
)

func isYAML(mediaType string) bool {
	kind, _, _ := mime.ParseMediaType(mediaType)
	return strings.HasSuffix(kind, "/yaml") || strings.HasSuffix(kind, "/x-yaml")
}

// readDocument gives the arguments of a row that takes its body as YAML or as JSON.
func readDocument(r *http.Request, spec registry.Spec, body []byte) (arguments registry.Arguments, err error) {
	if isYAML(r.Header.Get("Content-Type")) {
		if body, err = charset.ForStorage(body); err != nil {
			return nil, fault.New(fault.Invalid, "In the YAML, %v. Save the file as UTF-8.", err)
		}
		arguments = registry.Arguments{spec.YAML: registry.Text(string(body))}
	} else if arguments, err = registry.ParseArguments(body); err != nil {
		return nil, fault.Append(err, "To send YAML, set Content-Type: application/yaml.")
	}
	revision := strings.Trim(strings.TrimPrefix(r.Header.Get("If-Match"), "W/"), `"`)
	if r.Header.Get("If-None-Match") == "*" {
		revision = "none"
	}
	if revision != "" && revision != "*" {
		arguments["revision"] = registry.Text(revision)
	}
	return arguments, nil
}

func wantsYAML(r *http.Request) bool {
	if format := r.URL.Query().Get("format"); format != "" {
		return strings.EqualFold(format, "yaml")
	}
	first, _, _ := strings.Cut(r.Header.Get("Accept"), ",")
	return isYAML(first)
}

// writeYAML sends one field of a resource's content as the whole answer.
func writeYAML(w http.ResponseWriter, content any, field string) error {
	encoded, err := registry.Encode(content)
	if err != nil {
		return err
	}
	var fields map[string]json.RawMessage
	var file string
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return err
	}
	if err := json.Unmarshal(fields[field], &file); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/yaml")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("ETag", string(fields["revision"]))
	_, _ = w.Write([]byte(file))
	return nil
}
