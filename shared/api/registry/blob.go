package registry

// Blob is the content of a resource that is a file. Over JSON it is its description.
type Blob struct {
	URI    string `json:"uri" scrub:"-"`
	MIME   string `json:"mime_type" scrub:"-"`
	Bytes  int64  `json:"bytes"`
	Binary bool   `json:"binary"`
	Read   string `json:"read" scrub:"-" doc:"How to get the content."`
	// Text or Data holds the content, unless it is too large to send.
	Text *string `json:"-"`
	Data []byte  `json:"-"`
}
