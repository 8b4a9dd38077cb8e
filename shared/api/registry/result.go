package registry

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Encode writes a result as compact JSON. Markup stays as it is, which costs a
// model fewer tokens, and a json.RawMessage keeps every digit.
func Encode(result any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return nil, fmt.Errorf("encode a %T: %w", result, err)
	}
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), nil
}
