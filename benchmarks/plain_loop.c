/* Q-learning over qviz's table of outcomes, as plainly as C allows. It is throughput.py's baseline.
 * It draws NumPy's PCG64 numbers in qviz's order, so both must give the same returns. */

#include <stdbool.h>
#include <stdint.h>

#define ACTIONS 4

typedef unsigned __int128 u128;
typedef struct {
  u128 state, increment;
} PCG64;

static inline double uniform(PCG64 *rng) {
  rng->state = rng->state * ((u128)0x2360ED051FC65DA4 << 64 | 0x4385DF649FCCF645) + rng->increment;
  uint64_t bits = (uint64_t)(rng->state >> 64) ^ (uint64_t)rng->state;
  unsigned turn = rng->state >> 122;
  return ((bits >> turn | bits << (-turn & 63)) >> 11) * 0x1p-53;
}

static inline long draw(const double *chances, long count, PCG64 *rng) {
  double left = uniform(rng);
  long drawn = 0;
  for (long i = 0; i < count && left >= 0; i++)
    if (chances[i] > 0) drawn = i, left -= chances[i];
  return drawn;
}

static inline double highest(const double *values) {
  double best = values[0];
  for (int a = 1; a < ACTIONS; a++) best = values[a] > best ? values[a] : best;
  return best;
}

static inline int choose(const double *values, double epsilon, PCG64 *rng) {
  if (uniform(rng) < epsilon) return uniform(rng) * ACTIONS;
  double best = highest(values);
  int tied[ACTIONS], ties = 0;
  for (int a = 0; a < ACTIONS; a++)
    if (values[a] == best) tied[ties++] = a;
  return tied[(int)(uniform(rng) * ties)];
}

/* Fills in Q and each episode's return, and gives the number of steps. */
long learn(const double *probability, const int64_t *next_state, const double *reward,
           const bool *done, const double *start, double *Q, double *returns, const uint64_t *seed,
           long states, long outcomes, long episodes, long max_steps, double alpha, double gamma,
           double epsilon, double decay, double least_epsilon) {
  PCG64 rng = {(u128)seed[0] << 64 | seed[1], (u128)seed[2] << 64 | seed[3]};
  long steps = 0;
  for (long episode = 0; episode < episodes; episode++) {
    long state = draw(start, states, &rng);
    double earned = 0;
    for (long time = 0; time < max_steps; time++) {
      long entry = state * ACTIONS + choose(Q + state * ACTIONS, epsilon, &rng);
      long result = entry * outcomes + draw(probability + entry * outcomes, outcomes, &rng);
      state = next_state[result], earned += reward[result], steps++;
      double best_next = done[result] ? 0 : highest(Q + state * ACTIONS);
      Q[entry] += alpha * (reward[result] + gamma * best_next - Q[entry]);
      if (done[result]) break;
    }
    returns[episode] = earned;
    if (epsilon > least_epsilon)
      epsilon = epsilon * decay > least_epsilon ? epsilon * decay : least_epsilon;
  }
  return steps;
}
