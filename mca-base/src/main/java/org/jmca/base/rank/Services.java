package org.jmca.base.rank;

import java.util.function.Predicate;
import org.jmca.base.param.ParamStore;

/** What all the contexts of one rank share. */
record Services(
    ParamStore params,
    Meters meters,
    Predicate<String> isNewWarning,
    boolean guarded,
    String showLoadErrors) {}
