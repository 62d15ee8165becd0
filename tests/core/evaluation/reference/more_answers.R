# Run in this folder: Rscript more_answers.R
library(survival)
library(cmprsk)
options(digits = 12)
d <- read.csv("patients.csv")
high <- d$risk_a >= 0.5
c_index <- function(...) concordance(Surv(months, status > 0) ~ risk_a, d, reverse = TRUE, ...)
lp <- qlogis(d$risk_a)
line <- glm(d$outcome ~ lp, binomial)
shifted <- glm(d$outcome ~ 1, binomial, offset = lp)
kept <- glm(d$outcome ~ 0, binomial, offset = lp)
incidence <- survfit(Surv(months, factor(status)) ~ 1, d, conf.type = "log-log")
print(list(
  harrell_standard_error = sqrt(c_index()$var),
  harrell_to_horizon = c_index(ymax = 24.5)$concordance,
  uno_to_horizon = c_index(ymax = 24.5, timewt = "n/G2")$concordance,
  gray_by_stage = cuminc(d$months, d$status, d$stage)$Tests[1, "pv"],
  logrank_by_stage = survdiff(Surv(months, status == 1) ~ stage, d)$pvalue,
  hazard_ratio = summary(coxph(Surv(months, status == 1) ~ high, d))$conf.int,
  incidence = summary(incidence, times = c(12, 24, 36))[c("pstate", "lower", "upper")],
  median_follow_up = median(survfit(Surv(months, status == 0) ~ 1, d)),
  calibration_line = coef(line),
  p_keep = pchisq(deviance(kept) - deviance(line), 2, lower.tail = FALSE),
  p_intercept = pchisq(deviance(shifted) - deviance(line), 1, lower.tail = FALSE),
  wilson_31_of_93 = prop.test(31, 93, correct = FALSE)$conf.int
))
