package io.github.mssqlcdc.change;

/**
 * Internal. A column that the source table has, and that its rows are delivered without.
 *
 * @param id its column id in the source table; 0 for an excluded column that only a capture instance still has
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's hidden tag.
public record OmittedColumn(int id, String name, Reason reason) {
    /**
     * Why the column is not delivered.
     *
     * @hidden
     */
    public enum Reason {
        EXCLUDED,
        COMPUTED,
        NOT_CAPTURED
    }
}
