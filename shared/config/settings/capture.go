package settings

import "time"

// Capture says how long captured events are kept.
type Capture struct {
	TTL time.Duration `json:"ttl"`
}

var captureKeys = []Key{{
	Name: "capture.ttl", Default: "10800", Doc: "Seconds that console and network entries are kept after the last one, at most a week",
	field: seconds(func(v *Values) *time.Duration { return &v.Capture.TTL }, 1, 7*86400),
}}
