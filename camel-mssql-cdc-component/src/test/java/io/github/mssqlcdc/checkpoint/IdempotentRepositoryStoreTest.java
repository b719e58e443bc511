package io.github.mssqlcdc.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mssqlcdc.change.HaltException;
import io.github.mssqlcdc.change.SetupException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.processor.idempotent.jdbc.JdbcOrphanLockAwareIdempotentRepository;
import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.processor.idempotent.MemoryIdempotentRepository;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

class IdempotentRepositoryStoreTest {
    private final BareSet set = new BareSet();

    private static CheckpointStore open(IdempotentRepository repository) {
        CheckpointStore store = Checkpoints.STORES.repository(repository, "orders");
        store.load();
        return store;
    }

    private static Checkpoint load(IdempotentRepository repository) {
        return Checkpoints.STORES.repository(repository, "orders").load();
    }

    @Test
    @Tag("slow")
    void twentyTablesAndExcludedColumnsFitAThousandKeysThroughAnyNumberOfCommits() {
        IdempotentRepository memory = MemoryIdempotentRepository.memoryIdempotentRepository();
        for (IdempotentRepository repository : List.of(set, memory)) {
            CheckpointStore store = open(repository);
            for (int n = 0; n < 200; n++) {
                store.save(Checkpoints.streaming(n, 18 - n / 50 % 2));
            }
            Checkpoints.assertSame(load(repository), Checkpoints.streaming(199, 17));
        }
        assertThat(set.most).isLessThan(1000);
        assertThat(set.unconfirmed).isEmpty();
    }

    @Test
    @Tag("slow")
    void anExcludedTableTakesNoMoreOfTheThousandKeysThanOneThatIsRead() {
        List<ExcludedTable> renamed = List.of(new ExcludedTable(
                5, Fingerprint.of("dbo.cards"), Fingerprint.of("dbo.archive"), ExcludedTable.State.EXCLUDED));
        CheckpointStore store = open(set);
        for (int n = 0; n < 70; n++) {
            store.save(Checkpoints.streaming(n, 17).withExcludedTables(renamed));
        }
        assertThat(set.most).isLessThan(1000);
    }

    /** The figures in docs/checkpoints.md. */
    @ParameterizedTest
    @CsvSource({"1, 4500", "20, 16000"})
    void aCommitCostsTheSameHoweverManyTables(int tables, int lookUps) {
        CheckpointStore store = open(set);
        store.save(Checkpoints.streaming(1, tables));
        set.writes = 0;
        set.lookUps = 0;
        store.save(Checkpoints.streaming(2, tables));
        assertThat(List.of(set.writes, set.lookUps)).containsExactly(126, 2);

        load(set);
        assertThat(set.lookUps).isLessThan(lookUps);
    }

    @Test
    void noMissingKeyIsTakenForAFirstRunOrForAnotherState() {
        Checkpoint state = Checkpoints.streaming(1, 1);
        open(set).save(state);
        List<String> all = List.copyOf(set.keys);
        int refused = 0;
        for (int i = 0; i < all.size() * 2 - 1; i++) {
            // First each key alone, then more and more of the oldest, as an eviction takes them.
            List<String> lost = i < all.size() ? List.of(all.get(i)) : all.subList(0, i - all.size() + 1);
            BareSet damaged = new BareSet();
            damaged.keys.addAll(all);
            lost.forEach(damaged.keys::remove);
            try {
                Checkpoints.assertSame(load(damaged), state);
            } catch (SetupException e) {
                assertThat(e).hasMessageContaining("damaged");
                refused++;
            }
            assertThat(damaged.writes).isZero();
        }
        assertThat(refused).isGreaterThan(all.size());
    }

    @Test
    void writesEverythingAgainAfterAnEvictionWhileRunning() {
        CheckpointStore store = open(set);
        store.save(Checkpoints.streaming(1, 2));
        int size = set.keys.size();
        List.copyOf(set.keys).subList(0, 30).forEach(set.keys::remove);
        store.save(Checkpoints.streaming(2, 2));

        Checkpoints.assertSame(load(set), Checkpoints.streaming(2, 2));
        assertThat(set.keys).hasSize(size);
    }

    @Test
    void goesOnAfterAWriteThatFailedButTookEffect() {
        AtomicInteger failIn = new AtomicInteger(-1);
        BareSet flaky = new BareSet() {
            @Override
            public boolean confirm(String key) {
                if (failIn.getAndDecrement() == 0) {
                    throw new IllegalStateException("Timed out");
                }
                return true;
            }
        };
        CheckpointStore store = open(flaky);
        store.save(Checkpoints.streaming(0, 1));
        for (int n = 0; n < 63; n++) {
            failIn.set(n);
            assertThatThrownBy(() -> store.save(Checkpoints.streaming(999, 1))).hasMessage("Timed out");
            store.save(Checkpoints.streaming(n, 1));
            Checkpoints.assertSame(load(flaky), Checkpoints.streaming(n, 1));
        }
    }

    @Test
    void noticesASecondWriter() {
        CheckpointStore first = open(set);
        first.save(Checkpoints.streaming(1, 1));
        open(set).save(Checkpoints.streaming(2, 1));

        assertThatThrownBy(() -> first.save(Checkpoints.streaming(3, 1))).isInstanceOf(HaltException.class);
        Checkpoints.assertSame(load(set), Checkpoints.streaming(2, 1));
    }

    @Test
    void namesAreApartAndANewerFormatIsRefused() {
        open(set).save(Checkpoints.streaming(1, 1));
        assertThat(Checkpoints.STORES.repository(set, "Orders").load()).isNull();

        set.keys.add(set.keys.iterator().next().replace("format-3", "format-4"));
        assertThatThrownBy(() -> load(set)).hasMessageContaining("format 4, which a newer release wrote");
    }

    @Test
    void refusesTheRepositoryThatForgets() {
        IdempotentRepository forgetful = new JdbcOrphanLockAwareIdempotentRepository(
                new SingleConnectionDataSource(), "test", new DefaultCamelContext());

        assertThatThrownBy(() -> open(forgetful)).hasMessageContaining("forgets old keys");
    }
}
