package org.jmca.spi.coll;

import java.util.function.Function;
import org.jmca.base.Context;
import org.jmca.base.ForwardingContext;
import org.jmca.spi.Communicator;
import org.jmca.spi.RankView;

/** What a coll component is asked about. */
public final class CollContext extends ForwardingContext {
  private final RankView rank;
  private final Communicator comm;
  private final boolean team;
  private final Function<Communicator, Planner> select;

  /** {@code select} chooses the modules of a team, and has them close with {@code base}'s scope. */
  public CollContext(
      Context base,
      RankView rank,
      Communicator comm,
      boolean team,
      Function<Communicator, Planner> select) {
    super(base);
    this.rank = rank;
    this.comm = comm;
    this.team = team;
    this.select = select;
  }

  public RankView rank() {
    return rank;
  }

  public Communicator comm() {
    return comm;
  }

  /** Whether the communicator is another module's {@link Team}, which the program never sees. */
  public boolean isTeam() {
    return team;
  }

  /** Selects modules for an intracommunicator that only the module being made will use. */
  public Team team(Communicator members) {
    return new Team(members, select.apply(members));
  }
}
