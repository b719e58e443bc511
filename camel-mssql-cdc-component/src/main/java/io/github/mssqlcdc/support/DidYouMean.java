package io.github.mssqlcdc.support;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds what a mistyped name was meant to be. */
public final class DidYouMean {
    private DidYouMean() {}

    /** The candidate that the fewest edits lead to, ignoring case; empty if none is within that many. */
    public static Optional<String> nearest(String typed, Collection<String> candidates, int maxEdits) {
        return candidates.stream()
                .filter(candidate -> edits(typed, candidate) <= maxEdits)
                .min(Comparator.comparingInt(candidate -> edits(typed, candidate)));
    }

    private static int edits(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 0; i < one.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < other.length(); j++) {
                int replace = diagonal + (one.regionMatches(true, i, other, j, 1) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[other.length()];
    }
}
