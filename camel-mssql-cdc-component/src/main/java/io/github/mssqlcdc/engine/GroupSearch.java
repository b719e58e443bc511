package io.github.mssqlcdc.engine;

import io.github.mssqlcdc.source.ChangeBatch;
import java.util.function.Consumer;

/**
 * Finds the change that makes a group fail, by sending the first half of the changes in question. A part that gets through is done. The
 * search follows a failure of the whole group at once, so a sink that was merely away almost always gets the group whole.
 */
record GroupSearch(BatchSender sender, RunState state, Consumer<ChangeBatch> finish) {

    private static final int FAILURES_BEFORE_SEARCH = 3;

    /** Call when the whole batch has failed. Returns true if some changes have got through, and no change has failed alone. */
    boolean narrow(PendingDelivery delivery) {
        if (delivery.batch.changes().size() < 2 || delivery.backoff.failures() < FAILURES_BEFORE_SEARCH) {
            return false;
        }
        // One of this many first changes is taken to be at fault.
        int suspects = delivery.named().changes().size();
        while (suspects > 0 && state.isRunning()) {
            int count = Math.max(1, suspects / 2);
            if (count == delivery.batch.changes().size()) {
                break;
            }
            ChangeBatch part = delivery.batch.part(0, count);
            BatchSender.Outcome outcome = sender.attemptPart(delivery, part);
            if (outcome == BatchSender.Outcome.DONE) {
                finish.accept(part);
                delivery.passed(count);
                suspects -= count;
            } else if (outcome == BatchSender.Outcome.FAILED && count > 1) {
                suspects = count;
            } else {
                return false;
            }
        }
        return true;
    }
}
