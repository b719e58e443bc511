package io.github.mssqlcdc.sqlserver.cdc;

import io.github.mssqlcdc.sqlserver.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tells the columns that were added after an instance was enabled from those that it was enabled without. The catalog has no date for a column. */
final class AddedColumns {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)--[^\\n]*|/\\*.*?\\*/|'[^']*'|\\[(?:[^]]|]])*+]|\"[^\"]*\"|[\\p{L}\\p{N}_@#$]+|[(),]");
    private static final Set<String> NOT_COLUMNS =
            Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "DEFAULT", "INDEX");

    private AddedColumns() {}

    /**
     * The lowest id of a column that these statements have added; above all ids if they show none. Each new column takes the next id, so one
     * that still has its name also reveals those before it, and so does the last id that the table has used.
     */
    static int firstId(List<String> statements, List<TableColumn> columns, int lastUsedId) {
        List<String> added = statements.stream()
                .flatMap(statement -> namesIn(statement).stream())
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        return columns.stream()
                .filter(column -> added.contains(column.name().toLowerCase(Locale.ROOT)))
                .mapToInt(
                        column -> column.id() - added.lastIndexOf(column.name().toLowerCase(Locale.ROOT)))
                .reduce(added.isEmpty() ? Integer.MAX_VALUE : lastUsedId - added.size() + 1, Math::min);
    }

    /** The columns that an ALTER TABLE adds, in order. */
    static List<String> namesIn(String statement) {
        List<String> tokens = TOKEN.matcher(statement)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.matches("(?s)(--|/\\*|').*"))
                .toList();
        List<String> names = new ArrayList<>();
        boolean adding = false;
        int depth = 0;
        for (int i = 0; i + 1 < tokens.size(); i++) {
            String word = tokens.get(i).toUpperCase(Locale.ROOT);
            if (word.equals("COLUMN")) {
                // ALTER COLUMN can add a mask, and DROP COLUMN has a list too.
                break;
            }
            depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
            adding |= word.equals("ADD");
            String next = tokens.get(i + 1);
            boolean period = next.equalsIgnoreCase("PERIOD")
                    && i + 2 < tokens.size()
                    && tokens.get(i + 2).equalsIgnoreCase("FOR");
            if (adding
                    && depth == 0
                    && (word.equals("ADD") || word.equals(","))
                    && !period
                    && !NOT_COLUMNS.contains(next.toUpperCase(Locale.ROOT))) {
                names.add(
                        next.matches("(?s)[\\[\"].*")
                                ? next.substring(1, next.length() - 1).replace("]]", "]")
                                : next);
            }
        }
        return names;
    }
}
