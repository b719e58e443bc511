package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.OversizedValue;
import io.github.mssqlcdc.change.SlowStatementException;
import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.checkpoint.DeliveredColumns;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.source.TableSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A source table with the columns that are delivered. Its snapshot decodes them as the stream does. */
public final class SourceTable {
    private final Session session;
    private final TableSchema schema;
    private final List<CapturedColumn> columns;
    private final List<KeyPart> key;
    private final int[] keyIndexes;
    private final List<ExcludedColumn> excluded;
    private final ServerFacts facts;
    private final DeliveredColumns delivered;
    private final Map<String, String> codesByOlderCode = new LinkedHashMap<>();

    SourceTable(
            Session session,
            TableSchema schema,
            List<CapturedColumn> columns,
            List<KeyPart> key,
            int[] keyIndexes,
            List<ExcludedColumn> excluded,
            ServerFacts facts) {
        this.session = session;
        this.schema = schema;
        List<CapturedColumn> withKey = new ArrayList<>(columns);
        Arrays.stream(keyIndexes).forEach(i -> withKey.set(i, columns.get(i).inKey()));
        this.columns = List.copyOf(withKey);
        this.key = key;
        this.keyIndexes = keyIndexes.clone();
        this.excluded = excluded;
        this.facts = facts;
        List<CapturedColumn> present =
                columns.stream().filter(column -> !column.dropped()).toList();
        this.delivered =
                DeliveredColumns.of(present.stream().map(CapturedColumn::code).toList());
        present.forEach(column -> codesByOlderCode.put(column.codeWithoutCodePage(), column.code()));
    }

    public TableSchema schema() {
        return schema;
    }

    public List<CapturedColumn> columns() {
        return columns;
    }

    /** Where the key's columns are among the others. */
    public int[] keyIndexes() {
        return keyIndexes.clone();
    }

    public List<ExcludedColumn> excluded() {
        return excluded;
    }

    DeliveredColumns delivered() {
        return delivered;
    }

    DeliveredColumns inPresentForm(DeliveredColumns stored) {
        return stored.isSameAs(delivered) ? stored : stored.recoded(codesByOlderCode);
    }

    /** A column that is NULL throughout takes a scan to prove. Where that runs into the time limit, a copy in chunks is the lighter work. */
    boolean hasValuesBeyond(DeliveredColumns earlier) {
        List<CapturedColumn> changed = columns.stream()
                .filter(column -> !column.dropped() && !earlier.has(column.code()))
                .toList();
        if (changed.isEmpty()) {
            return false;
        }
        String filled = changed.stream().anyMatch(column -> earlier.hadNameOf(column.code()))
                ? ""
                : changed.stream()
                        .map(column -> Objects.requireNonNull(column.source()).reference("c") + " IS NOT NULL")
                        .collect(Collectors.joining(" OR ", " WHERE ", ""));
        // A query that names no column may need the right to select them all.
        String named = Objects.requireNonNull(changed.get(0).source()).reference("c");
        try {
            return session.exists("SELECT TOP (1) CASE WHEN " + named + " IS NULL THEN 0 ELSE 1 END FROM "
                    + schema.table().quoted() + " AS c" + filled);
        } catch (SlowStatementException e) {
            return true;
        }
    }

    /** Null if the table has no policy, or one that is sure to exempt the login. */
    public @Nullable String whyRowsMayBeHidden() {
        return new SecurityPolicies(session, schema, facts).find() != SecurityPolicies.Finding.ALL_VISIBLE
                ? schema.table() + " may have a row-level security policy, which would hide rows. "
                        + Grants.proveNothingHidden(facts.user())
                : null;
    }

    public String hiddenRowsRemedy() {
        return Grants.exemptFromPolicy(facts.user());
    }

    TableSnapshot snapshot(int connection) {
        Session reader = session.side(connection);
        if (columns.stream().anyMatch(CapturedColumn::awaitsUnicode)) {
            throw new UnavailableException(
                    "The snapshot of " + schema.table()
                            + " waits, because capture has not reached the ALTER that made a column Unicode. Changes from before the ALTER could overwrite the copied rows.");
        }
        reader.spoolFile().close();
        HiddenRows hidden = new HiddenRows(
                reader,
                schema,
                columns.stream()
                        .flatMap(column -> Stream.ofNullable(column.source()))
                        .toList(),
                facts);
        // The further connections leave large rows to the first. Those of all 31 add up to half of its limit.
        RowDecoder decoder = RowDecoder.ofSourceTable(columns, OversizedValue.LIMIT / Math.max(1, 8 * connection));
        String from = "\nFROM " + schema.table().quoted() + " AS c";
        List<KeysetSnapshot.Key> keys = IntStream.range(0, key.size())
                .mapToObj(i -> new KeysetSnapshot.Key(
                        keyIndexes[i],
                        Objects.requireNonNull(columns.get(keyIndexes[i]).source()),
                        key.get(i).descending()))
                .toList();
        // An index is in key order across its partitions only if it begins with the partitioning column.
        // Otherwise each chunk would sort all the remaining rows.
        boolean inOrder = key.stream().skip(1).noneMatch(KeyPart::partitions);
        if (!keys.isEmpty() && inOrder && keys.stream().allMatch(KeysetSnapshot.Key::canBeCursor)) {
            return new KeysetSnapshot(reader, from, decoder, keys, new PageBudget(columns), hidden);
        }
        return new SpooledSnapshot(
                new Spool(reader, "SELECT " + decoder.selectList() + from, row -> decoder.read(row, 1)), hidden);
    }
}
