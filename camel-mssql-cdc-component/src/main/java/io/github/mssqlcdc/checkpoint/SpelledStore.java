package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.State;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the state in any idempotent repository, through add, contains and remove alone. It is two records: the tables,
 * which are written rarely and first; and the position, which names their slot and whose seal is the commit point.
 */
final class SpelledStore implements CheckpointStore {
    private static final String POSITION = "p";
    private static final String TABLES = "t";
    private static final String FORMAT = "format-";
    private static final int FORMATS_PROBED = 8;

    /** Present from before a first run's first key until after its first seal. Other traces without a seal are damage. */
    private static final String INIT = "init";

    private final KeySet keys;
    private final String place;

    private @Nullable Saved saved;
    private final List<Generation> leftovers = new ArrayList<>();
    private boolean firstRun;
    private boolean begun;
    private boolean uncertain;

    private record Saved(Generation position, Generation tables) {
        boolean holds(State state) {
            return position.holds(StateBytes.position(state, tables.slot())) && tables.holds(StateBytes.tables(state));
        }
    }

    SpelledStore(KeySet keys, String place) {
        this.keys = keys;
        this.place = place;
    }

    @Override
    public @Nullable State load() {
        keys.start();
        for (int format = StateJson.FORMAT + 1; format <= StateJson.FORMAT + FORMATS_PROBED; format++) {
            if (keys.contains(FORMAT + format)) {
                throw Refusals.newer(place, format);
            }
        }
        scan();
        if (saved != null) {
            return StateBytes.read(saved.position.record(), saved.tables.record());
        }
        if ((!leftovers.isEmpty() || keys.contains(FORMAT + StateJson.FORMAT)) && !keys.contains(INIT)) {
            throw Refusals.damaged(place, "some of its keys are missing; the repository may have evicted them");
        }
        firstRun = true;
        return null;
    }

    /** Finds the newest whole state, and everything else that is there. */
    private void scan() {
        uncertain = true;
        List<Generation> positions = Generation.findAll(keys, POSITION);
        List<Generation> tables = Generation.findAll(keys, TABLES);
        saved = null;
        // Older ones are erased before the next is written, so two that are sealed are neighbours in the ring.
        for (Generation position : positions) {
            if (position.sealed() && (saved == null || saved.position.nextSlot() == position.slot())) {
                int slot = StateBytes.tablesSlot(position.record());
                tables.stream()
                        .filter(generation -> generation.sealed() && generation.slot() == slot)
                        .forEach(generation -> saved = new Saved(position, generation));
            }
        }
        leftovers.clear();
        leftovers.addAll(positions);
        leftovers.addAll(tables);
        if (saved != null) {
            leftovers.removeAll(List.of(saved.position, saved.tables));
        }
        uncertain = false;
    }

    @Override
    public void save(State state) {
        boolean intact = true;
        if (uncertain) {
            scan();
        } else if (saved != null) {
            intact = isIntact(saved);
        }
        if (begun && intact && saved != null && leftovers.isEmpty() && saved.holds(state)) {
            return;
        }
        // A call that throws may have taken effect, so after one only a new scan can tell what is there.
        uncertain = true;
        Saved old = saved;
        if (old == null && firstRun) {
            keys.add(INIT);
        }
        eraseLeftovers();
        byte[] tablesRecord = StateBytes.tables(state);
        Generation tables;
        if (old != null && intact && old.tables.holds(tablesRecord)) {
            tables = old.tables;
        } else {
            keys.add(FORMAT + StateJson.FORMAT);
            tables = Generation.write(keys, TABLES, old == null ? 0 : old.tables.nextSlot(), tablesRecord);
        }
        byte[] position = StateBytes.position(state, tables.slot());
        saved = new Saved(
                Generation.write(keys, POSITION, old == null ? 0 : old.position.nextSlot(), position), tables);
        firstRun = false;
        if (!begun) {
            keys.remove(INIT);
            begun = true;
        }
        if (old != null) {
            leftovers.add(old.position);
            if (!tables.equals(old.tables)) {
                leftovers.add(old.tables);
            }
            eraseLeftovers();
        }
        uncertain = false;
    }

    /** A set cannot fence a second writer, but it can show one; and keys that were evicted can be written again. */
    private boolean isIntact(Saved ours) {
        if (Generation.isBegun(keys, POSITION, ours.position.slot())
                && Generation.isBegun(keys, TABLES, ours.tables.slot())) {
            return true;
        }
        scan();
        if (saved != null && !saved.equals(ours)) {
            throw Refusals.deposed(place);
        }
        saved = ours;
        return false;
    }

    private void eraseLeftovers() {
        leftovers.forEach(generation -> generation.erase(keys));
        leftovers.clear();
    }

    @Override
    public void close() {
        // The repository is the user's.
    }
}
