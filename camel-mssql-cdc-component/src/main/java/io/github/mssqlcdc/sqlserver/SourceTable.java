package io.github.mssqlcdc.sqlserver;

import io.github.mssqlcdc.change.TableSchema;
import io.github.mssqlcdc.change.UnavailableException;
import io.github.mssqlcdc.checkpoint.ExcludedColumn;
import io.github.mssqlcdc.source.TableSnapshot;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** A source table with the columns that are delivered. Its snapshot decodes them as the stream does. */
public final class SourceTable {
    private final Session session;
    private final TableSchema schema;
    private final List<CapturedColumn> columns;
    private final List<KeyPart> key;
    private final int[] keyIndexes;
    private final List<ExcludedColumn> excluded;
    private final ServerFacts facts;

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
        this.columns = columns;
        this.key = key;
        this.keyIndexes = keyIndexes.clone();
        this.excluded = excluded;
        this.facts = facts;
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

    public String hiddenRowsRemedy() {
        return Grants.exemptFromPolicy(facts.user());
    }

    public TableSnapshot snapshot() {
        if (columns.stream().anyMatch(CapturedColumn::awaitsUnicode)) {
            throw new UnavailableException(
                    "The snapshot of " + schema.table()
                            + " waits, because capture has not reached the ALTER that made a column Unicode. Changes from before it could overwrite the copy.");
        }
        session.spoolFile().close();
        HiddenRows hidden = new HiddenRows(session, schema, facts);
        RowDecoder decoder = RowDecoder.ofSourceTable(columns);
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
            return new KeysetSnapshot(session, from, decoder, keys, new PageBudget(columns), hidden);
        }
        return new SpooledSnapshot(
                new Spool(session, "SELECT " + decoder.selectList() + from, row -> decoder.read(row, 1)), hidden);
    }
}
