package io.github.mssqlcdc.checkpoint;

import io.github.mssqlcdc.change.Position;

/** Reads a stored position. Only its method of capture knows what the parts mean. */
@FunctionalInterface
public interface PositionParser {
    /** Throws {@code IllegalArgumentException} if the method or the text is not known. */
    Position parse(String method, String text);
}
