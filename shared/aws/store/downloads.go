package store

// Downloads is what calls have seen of a browser's downloads. Each is known by a
// mark that is made from its name.
type Downloads struct {
	// Noticed were in some call's result, and Awaited in that of a wait.
	Noticed []string `json:"noticed,omitempty"`
	Awaited []string `json:"awaited,omitempty"`
	// Last is what the last wait gave, until a call does something that could start another.
	Last string `json:"last,omitempty"`
	// Names has the last few that were noticed, scrubbed, to say what went if the browser vanishes.
	Names []string `json:"names,omitempty"`
	// Finished has, for each of Names, the id of the download that last had it, once that was seen whole.
	Finished map[string]string `json:"finished,omitempty"`
}
