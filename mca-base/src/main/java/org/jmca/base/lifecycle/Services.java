package org.jmca.base.lifecycle;

import org.jmca.base.param.ParamStore;

/** What all the contexts of one rank share. */
record Services(
    ParamStore params, Meters meters, Warnings warnings, boolean guarded, String showLoadErrors) {}
