/** The words of the badge and the countdown stand apart, so that a listing page loads no others. */
export const listingEnglish = {
  loading: "Checking return terms",
  unavailable: "Return terms unavailable",
  refundableUntil: "Refundable until {date}",
  refundableUntilAbout: "Refundable until about {date}",
  refundableFor: "Refundable for {duration}",
  refundableNow: "Refundable for now",
  returnBy: "Return by {date}",
  returnByAbout: "Return by about {date}",
  opensOn: "Returns open {date}",
  opensOnAbout: "Returns open about {date}",
  notOpenYet: "Returns not open yet",
  finalSale: "Final sale",
  closedOn: "Returns closed {date}",
  closedOnAbout: "Returns closed about {date}",
  returnInProgress: "Return in progress",
  returned: "Returned",

  timeLeft: "{duration} left",
  timeLeftAbout: "About {duration} left",
  timeLeftUnder: "Less than {duration} left to return this item",
  closingNow: "Closing about now",
};
