package io.github.mssqlcdc.monitor;

import io.github.mssqlcdc.change.Wording;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a consumer is doing, and why.
 *
 * @param activity the kind of status
 * @param wording the reason, in words for a person. The reason never holds a password or a row's value
 * @param since the time at which this activity began
 * @param eventId the event id of the change that the consumer is stuck on, or null
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public record Status(
        Activity activity,
        Wording wording,
        Instant since,
        @Nullable String eventId) {

    /** The kinds of status. Only STREAMING and SNAPSHOTTING are healthy. */
    public enum Activity {
        STARTING(false),
        STREAMING(true),
        SNAPSHOTTING(true),
        RECONNECTING(false),
        SLOW(false),
        MISCONFIGURED(false),
        FAILING(false),
        STUCK(false),
        CAPTURE_STALLED(false),
        GAP(false),
        HALTED(false),
        STOPPED(false);

        private final boolean healthy;

        Activity(boolean healthy) {
            this.healthy = healthy;
        }

        public boolean isHealthy() {
            return healthy;
        }
    }

    /**
     * Only the component itself uses this member.
     *
     * @hidden
     */
    public static Status of(Activity activity, String reason) {
        return new Status(activity, Wording.plain(reason), Instant.now(), null);
    }

    /** Returns the reason in words for a person, with options spelled as in the URI. */
    public String reason() {
        return wording.toString();
    }

    /**
     * The next status, which keeps this one's start if its activity is the same.
     *
     * @hidden
     */
    public Status then(Activity next, Wording why) {
        return new Status(next, why, next == activity ? since : Instant.now(), null);
    }

    @Override
    public String toString() {
        return activity + " since " + since.truncatedTo(ChronoUnit.SECONDS) + ". " + wording;
    }
}
