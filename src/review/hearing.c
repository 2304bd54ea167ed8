#include "review/hearing.h"

static double bark_to_hz(double bark) {
  return 650 * sinh(bark / 7);
}

static double spreading_db(double barks_above) {
  double shifted = barks_above + 0.474;
  return 15.81 + 7.5 * shifted - 17.5 * sqrt(1 + shifted * shifted);
}

static double threshold_spl(double hz) {
  double khz = hz / 1000;
  return 3.64 * pow(khz, -0.8) - 6.5 * exp(-0.6 * (khz - 3.3) * (khz - 3.3)) + 0.001 * pow(khz, 4);
}

void hearing_init(hearing *model, double full_scale_spl) {
  for (int band = 0; band < BANDS; band++) {
    model->centre_hz[band] = (float)bark_to_hz(band + 0.5);
    model->upper_hz[band] = (float)bark_to_hz(band + 1);
    double quietest = threshold_spl(model->centre_hz[band]);
    // A full-scale sine has a mean square of one half.
    model->threshold[band] = (float)(pow(10, (quietest - full_scale_spl) / 10) / 2);
    model->sensitivity[band] = (float)pow(10, -quietest / 10);
    for (int other = 0; other < BANDS; other++)
      model->spread[band][other] = (float)pow(10, fmax(spreading_db(other - band), -200) / 10);
  }
  // The last band takes in all the rest that can be heard.
  model->upper_hz[BANDS - 1] = 16000;
}

int hearing_band(const hearing *model, double hz) {
  int band = 0;
  while (band < BANDS && hz >= model->upper_hz[band])
    band++;
  return band;
}

void hearing_excite(const hearing *model, const band_powers *powers, band_powers *excitation) {
  band_powers sum = {0};
  for (int band = 0; band < BANDS; band++)
    for (int ear = 0; ear < 2 && powers->ear[0][band] + powers->ear[1][band] > 0; ear++)
      for (int other = 0; other < BANDS; other++)
        sum.ear[ear][other] += powers->ear[ear][band] * model->spread[band][other];
  *excitation = sum;
}
