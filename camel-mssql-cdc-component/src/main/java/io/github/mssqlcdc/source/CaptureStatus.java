package io.github.mssqlcdc.source;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What has last been seen of the server's own work.
 *
 * @param captureDelay from a commit until its changes could be read; null until one has been seen to arrive
 * @param stall why capture is taken to be stalled; null if it is not
 * @param retention for how long the server keeps changes, or an estimate of that; null if it never removes any
 */
public record CaptureStatus(
        @Nullable Duration captureDelay,
        @Nullable String stall,
        @Nullable Duration retention) {}
