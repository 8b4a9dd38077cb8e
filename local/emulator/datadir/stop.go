package datadir

import "time"

const stopFile = "stopped.json"

// NoteStop records that the server is being stopped on purpose.
func (d *Dir) NoteStop() error { return d.write(stopFile, time.Now()) }

// LastStop is zero if none is on record.
func (d *Dir) LastStop() (at time.Time) {
	_ = read(d.Path, stopFile, &at) // It only chooses a message's words.
	return at
}
