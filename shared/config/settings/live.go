package settings

import "time"

// Live holds the settings of live view and takeover.
type Live struct {
	Enabled  bool          `json:"enabled"`
	Grace    time.Duration `json:"grace"`
	AwaitCap time.Duration `json:"await_cap"`
}

// Recording holds the settings of videos.
type Recording struct {
	Enabled bool          `json:"enabled"`
	Wait    time.Duration `json:"wait"`
}

var liveKeys = []Key{
	{
		Name: "live.enabled", Default: "true", Doc: "Let the operator watch a browser and take control of it",
		field: text(func(v *Values) *bool { return &v.Live.Enabled }, boolean),
	},
	{
		Name: "live.grace", Default: "30", Doc: "Seconds after a person's last sign of life at which control goes back to the agent, 2 to 600",
		field: seconds(func(v *Values) *time.Duration { return &v.Live.Grace }, 2, 600),
	},
	{
		Name: "live.await_cap", Default: "90", Doc: "Seconds that await_control waits, if the call's own time allows; at most 840",
		field: seconds(func(v *Values) *time.Duration { return &v.Live.AwaitCap }, 1, 840),
	},
	{
		Name: "recording.enabled", Default: "false", Switch: true, Doc: "Let callers have a browser filmed, with record=true",
		field: text(func(v *Values) *bool { return &v.Recording.Enabled }, boolean),
	},
	{
		Name: "recording.wait", Default: "600", Doc: "Seconds after a browser's end for which its video's upload is tried, at most 3600; on AWS, at most 120",
		field: seconds(func(v *Values) *time.Duration { return &v.Recording.Wait }, 1, 3600),
	},
}
