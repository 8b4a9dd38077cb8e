package topology

import "time"

// The routes by which a recorder hands a video in.
const (
	RecorderUpload = "/recorder/upload"
	RecorderDone   = "/recorder/done"
)

// What every recorder makes.
const (
	// LongestVideo is when filming stops, if the browser is still open.
	LongestVideo = 2 * time.Hour
	VideoFPS     = 5
	// VideoEncoding is ffmpeg's output options. The size stays under that of the largest
	// file, and a key frame every two seconds makes seeking quick.
	VideoEncoding = "-t 7200 -fs 250M -c:v libx264 -preset veryfast -tune zerolatency -crf 30 -g 10 -pix_fmt yuv420p -threads 1"
)
