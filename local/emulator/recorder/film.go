package recorder

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"selenium-flow/local/emulator/process"
	"selenium-flow/shared/browsing/grid"
	"selenium-flow/shared/config/topology"
)

// fit keeps one size of picture, however the window changes.
const fit = "scale=1280:800:force_original_aspect_ratio=decrease,pad=1280:800:-1:-1"

// film writes a video of the browser until life ends.
func (r recorder) film(life context.Context, browser grid.Session, file string) error {
	pictures, feed, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = feed.Close() }()
	command := exec.CommandContext(context.WithoutCancel(life), r.FFmpeg, slices.Concat(
		strings.Fields("-loglevel error -f image2pipe -c:v mjpeg -framerate "+strconv.Itoa(topology.VideoFPS)+" -i - -vf "+fit),
		strings.Fields(topology.VideoEncoding), []string{"-movflags", "+faststart", file},
	)...)
	command.Stdin = pictures
	encoder, err := process.Start(command, nil)
	if _ = pictures.Close(); err != nil {
		return err
	}

	var blank bytes.Buffer
	_ = jpeg.Encode(&blank, image.NewYCbCr(image.Rect(0, 0, 16, 16), image.YCbCrSubsampleRatio420), nil)
	var latest atomic.Pointer[[]byte]
	ctx, cancel := context.WithTimeout(life, topology.LongestVideo)
	defer cancel()
	go func() {
		for ; ctx.Err() == nil; time.Sleep(lookEvery) {
			r.follow(ctx, browser, &latest)
		}
	}()
	// The clock says how many frames are due, so a slow encoder does not shorten the video.
	for next, over := time.Now(), false; !over || time.Until(next) < 0; next = next.Add(time.Second / topology.VideoFPS) {
		time.Sleep(time.Until(next))
		picture := latest.Load()
		if over = ctx.Err() != nil; picture == nil && !over {
			continue
		} else if picture == nil {
			picture = new(blank.Bytes())
		}
		if _, err := feed.Write(*picture); err != nil {
			break // The video has reached its limit, or ffmpeg will say why not.
		}
	}
	_ = feed.Close()
	if <-encoder.Done(); !command.ProcessState.Success() {
		return encoder.Reason()
	}
	return nil
}

// follow keeps the picture of the tab in front, until the socket breaks.
func (r recorder) follow(ctx context.Context, browser grid.Session, latest *atomic.Pointer[[]byte]) {
	screen, err := r.grid.Screen(ctx, browser)
	if err != nil {
		return
	}
	defer screen.Close()
	var shown string
	var met []string
	for looked := (time.Time{}); err == nil; {
		if time.Since(looked) > time.Second/2 {
			tabs, err := screen.Tabs(ctx)
			if looked = time.Now(); err != nil {
				return
			}
			var open []string
			for _, tab := range tabs {
				if open = append(open, tab.Handle); !slices.Contains(met, tab.Handle) {
					met = append(met, tab.Handle)
				}
			}
			met = slices.DeleteFunc(met, func(handle string) bool { return !slices.Contains(open, handle) })
			for _, handle := range slices.Backward(met) {
				if shown = handle; len(met) == 1 || !screen.Hidden(ctx, handle) {
					break
				}
			}
		}
		var picture []byte
		if picture, err = screen.Frame(ctx, shown); picture != nil {
			latest.Store(&picture)
		}
	}
}
