package topology

import (
	"time"

	"selenium-flow/shared/config/settings"
)

// The top-level folders of the bucket that hold files.
const (
	KeptFolder        = "kept"
	ScreenshotsFolder = "screenshots"
	RecordingsFolder  = "recordings"
	// UploadsFolder takes presigned uploads, which are then copied to KeptFolder.
	UploadsFolder = "uploads"
	// OutgoingFolder holds a large download while a link to it is followed.
	OutgoingFolder = "outgoing"
)

// The other top-level folders.
const (
	// FlowsFolder holds the YAML of saved flows.
	FlowsFolder = "flows"
	// RunsFolder holds runs' plans, long reports and files.
	RunsFolder = "runs"
	// SiteDataFolder holds sessions' snapshots, and ScheduleDataFolder schedules' copies.
	SiteDataFolder     = "site-data"
	ScheduleDataFolder = "schedule-data"
	CaptureFolder      = "capture"
	// JournalFolder holds the entries that have left a session's item.
	JournalFolder = "journal"
)

// Expiry is how many days an object lasts after it is written, or one of the constants.
type Expiry int

// The expiries that are not a number of days.
const (
	Never Expiry = 0
	// Retention follows the setting retention.days.
	Retention Expiry = -1
	// RetentionFromUse is for objects that last retention.days from their last use. The
	// lifecycle rule counts from a write, so it allows for RewriteInUseAfter, and a day more.
	RetentionFromUse Expiry = -2
)

// RewriteInUseAfter is the age at which such an object is written again when it is used.
const RewriteInUseAfter = 24 * time.Hour

// Folder is the objects whose keys start with Name and a slash. The bucket's
// lifecycle rules and the functions' permissions derive from these, and a key in
// no Folder is refused.
type Folder struct {
	Name   string
	Expiry Expiry
	// Read, Write and Delete name the functions that may.
	Read, Write, Delete []string
}

// Days is how long the folder's objects last. Zero means for ever.
func (f Folder) Days(values settings.Values) int {
	switch f.Expiry {
	case Retention:
		return values.Files.RetentionDays
	case RetentionFromUse:
		// One that 0.1.0 wrote lasts workspace.ttl from its last use, and may be a week old by then.
		asWritten := int(values.Workspace.TTL.Hours()/24) + 7
		return max(values.Files.RetentionDays+int(RewriteInUseAfter.Hours()/24), asWritten) + 1
	}
	return int(f.Expiry)
}

// Folders lists the bucket's top-level folders.
func Folders() []Folder {
	// drivers run tools or end runs, and finishers also complete what a killed one left.
	drivers := []string{"mcp", "rest", "admin", "worker"}
	finishers := []string{"mcp", "rest", "admin", "worker", "reconcile"}
	servers := []string{"mcp", "rest", "admin", "worker", "reconcile", "files"}
	editors := []string{"mcp", "rest", "admin"}
	return []Folder{
		{Name: FlowsFolder, Expiry: Never, Read: append(drivers, Assistant), Write: editors, Delete: append(editors, "reconcile")},
		{Name: KeptFolder, Expiry: Never, Read: servers, Write: finishers, Delete: finishers},
		{Name: ScreenshotsFolder, Expiry: Retention, Read: servers, Write: drivers, Delete: finishers},
		{Name: RecordingsFolder, Expiry: Retention, Read: servers, Write: []string{"rest"}, Delete: finishers},
		{Name: RunsFolder, Expiry: Retention, Read: append(servers, Assistant), Write: finishers, Delete: drivers},
		{Name: SiteDataFolder, Expiry: RetentionFromUse, Read: drivers, Write: drivers, Delete: finishers},
		{Name: ScheduleDataFolder, Expiry: Never, Read: drivers, Write: drivers, Delete: finishers},
		{Name: ProfilesFolder, Expiry: Never, Read: drivers, Write: drivers, Delete: finishers},
		{Name: CaptureFolder, Expiry: 8, Read: drivers, Write: drivers, Delete: drivers},
		{Name: JournalFolder, Expiry: Retention, Read: drivers, Write: drivers},
		{Name: UploadsFolder, Expiry: 2, Read: finishers, Write: drivers, Delete: finishers},
		{Name: DocumentsFolder, Expiry: 1, Read: drivers, Write: drivers, Delete: drivers},
		{Name: OutgoingFolder, Expiry: 1, Read: []string{"files"}, Write: []string{"files"}},
	}
}
