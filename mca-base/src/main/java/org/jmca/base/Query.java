package org.jmca.base;

/** Asks one component for a module, as {@code (btl, base) -> btl.query(new BtlContext(base))}. */
@FunctionalInterface
public interface Query<C, M> {
  /** The context's scope is new, and closes when the module loses or is finalized. */
  Offer<M> ask(C component, Context context) throws Exception;
}
